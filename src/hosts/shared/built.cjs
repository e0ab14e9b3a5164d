// Whether a part of dist/ is there, and was made from today's source. This is JavaScript because the build uses it,
// and npm may run the build on a Node that cannot run TypeScript. It is CommonJS because Node loads that soonest.
const { createHash } = require("node:crypto");
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

/** The folders of dist/. */
const PARTS = /** @type {const} */ ([
  "hosts/pi",
  "hosts/cli",
  "hosts/opencode",
  "window",
  "resize",
  "web/page",
  "web/rich",
  "web/frame",
  "web/mermaid",
]);
/** @typedef {(typeof PARTS)[number]} BuildPart */

/** In each part's folder: `{ files, digest }`, for the files that it was made from and those that it holds. */
const RECORD = "built.json";

/**
 * @param {string} root The package's folder, to which `files` are relative.
 * @param {string[]} files
 * @returns {string}
 */
function digestOf(root, files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(readFileSync(join(root, file))).update("\0");
  return hash.digest("hex");
}

/**
 * The packed package holds neither the build script nor the source, so its build cannot fall behind.
 * @param {string} root The package's folder.
 * @returns {boolean}
 */
function isCheckout(root) {
  return existsSync(join(root, "build"));
}

/**
 * @param {string} root The package's folder.
 * @param {BuildPart} part
 * @returns {boolean}
 */
function isBuilt(root, part) {
  const record = join(root, "dist", part, RECORD);
  if (!isCheckout(root)) return existsSync(record);
  try {
    const { files, digest } = JSON.parse(readFileSync(record, "utf8"));
    return digestOf(root, files) === digest;
  } catch {
    return false;
  }
}

module.exports = { PARTS, RECORD, digestOf, isCheckout, isBuilt };
