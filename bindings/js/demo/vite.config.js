// The coast of Hokkaido is read from the repository's examples. With a relative base, a build can be served from any folder.
export default { base: './', server: { fs: { allow: ['..', '../../../examples'] } } };
