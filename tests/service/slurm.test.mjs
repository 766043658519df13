// With --slurm, the jobs run on the cluster that support/with_slurm.sh starts.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "./support/course.mjs";
import { Gate, TinyCourse, worth } from "./support/tiny_course.mjs";
import { Visitor } from "./support/visitor.mjs";

const running = () =>
  execFileSync("squeue", ["--noheader", "--states=running", "--format=%i"], { encoding: "utf8" }).match(/\d+/g) ?? [];

test("jobs on a cluster", { skip: !process.env.WARPMARK_TEST_CLUSTER }, async (t) => {
  const gate = new Gate(t);
  const course = new TinyCourse(t, { assignments: [{ spec: "specs/twice" }, { spec: "specs/sums" }] }, gate.spec);
  const setup = join(course.folder, "setup.sh");
  course.write({
    "site.yaml": `format: 1\npoll_seconds: 0.2\npartition: gpu\nsetup: . ${setup}\n`,
    "setup.sh": `echo $SLURM_JOB_PARTITION >>${course.folder}/partitions\n`,
  });
  const start = () => course.start(["--slurm", "--site", join(course.folder, "site.yaml")]);
  await start();

  await t.test("a killed server's jobs are replaced, and so is one that the cluster loses", async () => {
    const receipt = await course.send("s01", "twice", gate.waiting("go"));
    const run = await course.startRun("s02", gate.waiting("never"));
    const bothRunAfter = (earlier) =>
      until(async () => {
        const ids = running().filter((id) => !earlier.includes(id));
        return ids.length === 2 && (await course.job("s02", run)).output.includes("waiting") && ids;
      }, 60);
    const first = await bothRunAfter([]);
    await course.stop("SIGKILL");
    await start();
    await bothRunAfter(first);
    await course.json("s02", "POST", `/api/jobs/${run}/cancel`);
    await until(() => running().length === 1, 60);

    const [lost] = running();
    execFileSync("scancel", [lost]);
    await until(() => !running().includes(lost));
    assert.notEqual(await course.stateOf(receipt), "done");
    gate.open("go");
    assert.equal(await course.decidedMark("s01", "twice"), "10");
    assert.match(course.read("partitions"), /^(gpu\n)+$/);
  });

  await t.test(
    "a node where nothing confines runs no work, which stays undecided until it is tried again",
    async () => {
      course.write({ "setup.sh": "export WARPMARK_CONFINEMENT=none\n" });
      await course.handIn("s03", "sums", worth(4));
      assert.equal(await course.mark("s03", "sums"), "");
      assert.match(course.log, /nothing on its machine can confine/);
      course.write({ "setup.sh": "" });
      await (await Visitor.signIn(course, "t1")).post("/course/jobs", {});
      assert.equal(await course.decidedMark("s03", "sums"), "4");
    },
  );
});
