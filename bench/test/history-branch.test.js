// scripts/history-branch, against a bare repository on disk.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { appendRun, readHistory } from "../nightly/history.js";
import { git, runOf, temporaryFolder } from "./runs.js";

const script = join(import.meta.dirname, "../../scripts/history-branch");

/** A remote with a main branch, and a way to check it out as a hosted runner does. */
function remoteFor(context) {
  const folder = temporaryFolder(context);
  git(folder, "init", "--initial-branch=main", "source");
  writeFileSync(join(folder, "source/.gitignore"), "/results/\n");
  git(join(folder, "source"), "add", ".");
  git(join(folder, "source"), "commit", "--message=Start");
  git(folder, "clone", "--bare", "source", "remote");
  const remote = join(folder, "remote");
  const checkOut = (name) => {
    git(folder, "clone", "--depth=1", pathToFileURL(remote).href, name);
    const cwd = join(folder, name);
    return {
      cwd,
      history: join(cwd, "results/history"),
      run: (verb) => execFileSync(script, [verb], { cwd, stdio: "pipe" }),
    };
  };
  return { remote, checkOut };
}

const commitsIn = (folder) => readHistory(folder, assert.fail).map(({ commit }) => commit);

test("the first night starts the branch, and later nights add to it", (context) => {
  const { remote, checkOut } = remoteFor(context);
  for (const day of [1, 2]) {
    const night = checkOut(`night-${day}`);
    night.run("fetch");
    assert.equal(commitsIn(night.history).length, 2 * (day - 1));
    appendRun(night.history, runOf(day, {}));
    appendRun(night.history, runOf(day, {}, { implementation: "../.." }));
    writeFileSync(join(night.history, "cut.json.1.partial"), "{");
    night.run("push");
    night.run("push");
    assert.equal(git(night.cwd, "status", "--short", "--branch"), "## main...origin/main");
    assert.deepEqual(readdirSync(join(night.cwd, "results")), ["history"]);
  }
  assert.equal(git(remote, "rev-list", "--count", "nightly-history"), "2");
  assert.equal(git(remote, "ls-tree", "-r", "--name-only", "nightly-history").split("\n").length, 4);
});

test("a machine that pushes in between loses no run", (context) => {
  const { checkOut } = remoteFor(context);
  const [first, second] = ["first", "second"].map(checkOut);
  appendRun(first.history, runOf(1, {}));
  appendRun(second.history, runOf(2, {}));
  const hook = `#!/bin/sh\nunset GIT_INDEX_FILE GIT_DIR\ncd '${first.cwd}' && '${script}' push\n`;
  writeFileSync(join(second.cwd, ".git/hooks/pre-push"), hook, { mode: 0o755 });
  second.run("push");
  first.run("fetch");
  assert.deepEqual(commitsIn(first.history), ["commit-1", "commit-2"]);
});

test("a remote that cannot be reached is not taken for an empty history", (context) => {
  const { cwd } = remoteFor(context).checkOut("night");
  git(cwd, "remote", "set-url", "origin", join(cwd, "missing"));
  assert.notEqual(spawnSync(script, ["fetch"], { cwd }).status, 0);
});
