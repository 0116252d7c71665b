/** The importers' module, gzipped and in base 64. `tools/embed.js` writes the code. */
export const embeddedModule: string;
