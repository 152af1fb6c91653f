#!/usr/bin/env node
// @ts-check
// Runs the binary that npm installed for this platform, as an optional dependency.
"use strict";

const { spawnSync } = require("node:child_process");

/** @type {string} */
const platformPackage = `skillcheck-cli-${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function findBinary() {
  try {
    return require.resolve(`${platformPackage}/skillcheck${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(`${platformPackage} is not installed; this platform has no binary, or npm left out optional packages`);
  }
}

const { error, signal, status } = spawnSync(findBinary(), process.argv.slice(2), { stdio: "inherit" });
if (error) fail(`cannot run ${platformPackage}: ${error.message}`);
if (signal) process.kill(process.pid, signal);
process.exit(status ?? 2);
