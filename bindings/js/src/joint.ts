import { checked } from './error.js';
import * as calls from './generated/calls.js';
import { JointBase } from './generated/classes.js';
import type { JointOptions } from './generated/types.js';
import type { Call } from './wire/call.js';

/** A joint to make. */
export interface NewJoint extends JointOptions {
  /** Any value of your own. */
  userData?: unknown;
}

/** A joint of any kind. */
export class Joint extends JointBase {
  /** @internal */
  readonly _kind = 'joint';

  /** @internal */
  protected get _existence(): Call<[object], boolean> {
    return calls.jointExists;
  }

  /** Changes any of its settings but its kind and its bodies. Anchors and the axis are the world's, unless `local` is set. */
  set(changes: Partial<JointOptions>): void {
    const { anchor, anchorB = anchor, axis, local, ...others } = checked('joint.set', changes);
    const def = this.def;
    const { bodyA, bodyB } = def;
    const places: Partial<JointOptions> = {};
    if (anchor) places.anchor = local ? anchor : bodyA.localPoint(anchor);
    if (anchorB) places.anchorB = local ? anchorB : bodyB.localPoint(anchorB);
    if (axis) places.axis = local ? axis : bodyA.localVector(axis);
    calls.jointSetDef.run(this, { ...def, ...others, ...places });
  }
}
