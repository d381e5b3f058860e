// Paints what the player asks for. src/host.rs describes each call.

const css = (color) => `#${(color >>> 0).toString(16).padStart(8, '0')}`;

/** An image can have so many tinted or cut copies before they are made anew. */
const MAX_COPIES = 64;

export function screenCalls(canvas, memory) {
  const context = canvas.getContext('2d', { alpha: false });
  const floats = (address, count) => new Float32Array(memory().buffer, address >>> 0, count);
  const disc = new Path2D();
  disc.arc(0, 0, 1, 0, 2 * Math.PI);
  const known = new Map([[0, disc]]);
  const blank = (width, height) => Object.assign(document.createElement('canvas'), { width, height });

  /** A region by itself, so that it can repeat and its neighbors cannot bleed in, multiplied by a color. */
  function copyOf({ pixels, copies }, region, rgb) {
    const key = `${region.join()} ${rgb}`;
    if (!copies.has(key)) {
      const [left, top, width, height] = region;
      const cut = new ImageData(width, height);
      const factors = [rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255];
      for (let y = 0, to = 0; y < height; y++) {
        const from = 4 * ((top + y) * pixels.width + left);
        for (let part = 0; part < 4 * width; part++)
          cut.data[to++] = (pixels.data[from + part] * factors[part & 3]) / 255;
      }
      if (rgb !== 0xffffff && copies.size > MAX_COPIES) copies.clear();
      copies.set(key, blank(width, height));
      copies.get(key).getContext('2d').putImageData(cut, 0, 0);
    }
    return copies.get(key);
  }

  return {
    add_chain(id, address, count, isClosed) {
      if (!known.has(id)) known.set(id, new Path2D());
      const [path, points] = [known.get(id), floats(address, 2 * count)];
      for (let index = 0; index < count; index++)
        path[index ? 'lineTo' : 'moveTo'](points[2 * index], points[2 * index + 1]);
      if (isClosed) path.closePath();
    },
    add_image(id, address, width, height) {
      const data = new Uint8Array(memory().buffer, address >>> 0, 4 * width * height).slice();
      known.set(id, { pixels: { data, width }, copies: new Map() });
    },
    forget: (id) => known.delete(id),
    clear(color) {
      context.resetTransform();
      context.fillStyle = css(color);
      context.fillRect(0, 0, canvas.width, canvas.height);
      context.lineJoin = context.lineCap = 'round';
    },
    draw_path(id, address, fill, stroke, width) {
      const [path, frame] = [known.get(id), floats(address, 6)];
      if (path && fill) {
        context.setTransform(...frame);
        context.fillStyle = css(fill);
        context.fill(path, 'evenodd');
      }
      if (path && stroke) {
        // A stroke is not stretched with its figure.
        const placed = new Path2D();
        placed.addPath(path, new DOMMatrix([...frame]));
        context.resetTransform();
        context.strokeStyle = css(stroke);
        context.lineWidth = width * devicePixelRatio;
        context.stroke(placed);
      }
    },
    draw_dot(x, y, radius, fill) {
      context.setTransform(radius * devicePixelRatio, 0, 0, radius * devicePixelRatio, x, y);
      context.fillStyle = css(fill);
      context.fill(disc);
    },
    draw_image(id, address, tint, isSmooth, clip) {
      const layout = floats(address, 12);
      let [a, b, c, d, x, y] = layout;
      const [across, up] = layout.subarray(10);
      const image = copyOf(known.get(id), layout.subarray(6, 10), tint >>> 8);
      if (b === 0 && c === 0) {
        // Edges on whole pixels leave no seams between tiles.
        const [left, right, top, bottom] = [x - a / 2, x + a / 2, y - d / 2, y + d / 2].map(Math.round);
        [a, d, x, y] = [right - left, bottom - top, (left + right) / 2, (top + bottom) / 2];
      }
      context.save();
      context.setTransform(a, b, c, d, x, y);
      context.globalAlpha = (tint & 255) / 255;
      context.imageSmoothingEnabled = Boolean(isSmooth);
      if (clip) context.clip(known.get(clip) ?? new Path2D(), 'evenodd');
      // From here on, units are the image's pixels, from the bottom left and with y down.
      const [width, height] = [across * image.width, up * image.height];
      context.transform(1 / width, 0, 0, -1 / height, -0.5, -0.5);
      if (across === 1 && up === 1) {
        context.drawImage(image, 0, -height);
      } else {
        context.fillStyle = context.createPattern(image, 'repeat');
        context.fillRect(0, -height, width, height);
      }
      context.restore();
    },
  };
}
