// Finds or builds the assay-bench that the work tree is compared with.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

import { root, run } from "../tools/programs.js";

/** @param {string} revision */
function commitOf(revision) {
  const args = ["-C", root, "rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  const commit = run("git", args, [0, 1]).stdout.trim();
  if (!commit) throw new Error(`${revision} is neither a revision nor a folder that holds assay-bench`);
  return commit;
}

/**
 * The files appear whole or not at all, so an interrupted run leaves nothing that a later one would trust.
 * @param {string} commit
 * @param {string} folder
 */
function extract(commit, folder) {
  const partial = `${folder}.partial`;
  const archive = join(partial, "source.tar");
  mkdirSync(partial, { recursive: true });
  run("git", ["-C", root, "archive", "--output", archive, commit]);
  run("tar", ["--extract", "--file", archive, "--directory", partial]);
  rmSync(archive);
  renameSync(partial, folder);
}

/**
 * A revision is built by its own scripts/build, below .cache/against/, where the next comparison finds it.
 * @param {string} against a revision, or a folder that holds assay-bench
 */
export function benchAt(against) {
  const ready = resolve(against, "assay-bench");
  if (existsSync(ready)) return { label: against, bench: ready };

  const commit = commitOf(against);
  const folder = join(root, ".cache/against", commit);
  if (!existsSync(folder)) extract(commit, folder);
  console.error(`compare: building ${against} in ${folder}`);
  // Standard output is kept for the report.
  const { status } = spawnSync(join(folder, "scripts/build"), ["assay-bench"], { stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error(`${against} did not build`);
  return { label: commit.slice(0, 12), bench: join(folder, "build/bin/assay-bench") };
}
