// What the tests share: runs to judge and draw, temporary folders and git.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A run on the given day in which each benchmark took the time given, or had the timing given. */
export function runOf(day, times, more = {}) {
  const timing = (time) => (typeof time === "number" ? { median: time, best: time, spread: 0.01 } : time);
  return {
    version: 1,
    time: new Date(Date.UTC(2026, 0, day)).toISOString(),
    commit: `commit-${day}`,
    machine: "a",
    compiler: "c",
    libraries: "l",
    benchmarks: Object.fromEntries(Object.entries(times).map(([name, time]) => [name, timing(time)])),
    targets: [],
    regressions: [],
    faults: [],
    ...more,
  };
}

export function temporaryFolder(context) {
  const folder = mkdtempSync(join(tmpdir(), "assay-test-"));
  context.after(() => rmSync(folder, { recursive: true, maxRetries: 3 }));
  return folder;
}

// Commits made by the tests, or by the scripts that they run, do not depend on the user's settings.
Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
});

export const git = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
