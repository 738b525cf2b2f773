#!/usr/bin/env node
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { floors, isPeer, peers, sago } from "./contestants.mjs";
import { launch } from "./lib/browser.mjs";
import { bestPeer, metricRows, summarise, table } from "./lib/report.mjs";
import { build, install, pinned } from "./lib/setup.mjs";
import * as cold from "./suites/cold.mjs";
import * as growth from "./suites/growth.mjs";
import * as payload from "./suites/payload.mjs";
import * as stream from "./suites/stream.mjs";
import * as thread from "./suites/thread.mjs";
import * as typing from "./suites/typing.mjs";

const SUITES = { payload, cold, stream, typing, thread, growth };
const CASES = Object.values(SUITES).flatMap((suite) => suite.cases.map((c) => c.id));
const IDS = [...peers, ...floors].map((contestant) => contestant.id);
const DEFAULT_RUNS = 3;
const USAGE = `node run.mjs [options]
  --only    ${Object.keys(SUITES)}
  --cases   ${CASES}
  --peers   ${IDS} or none
  --sago    folder that holds sago.js
  --seed    seed of the generated text (default 1)
  --runs    runs of every contestant in every case (default: ${DEFAULT_RUNS} of Sago and the leaders, at most 1 of the rest)
  --json    file for the results and all samples
  --shots   folder for one screenshot per contestant (taken by the payload suite)`;

function fail(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const strings = ["only", "cases", "peers", "sago", "seed", "runs", "json", "shots"].map((name) => [
    name,
    { type: "string" },
  ]);
  try {
    return parseArgs({ options: { ...Object.fromEntries(strings), help: { type: "boolean" } } }).values;
  } catch (error) {
    fail(error.message);
  }
}

function choose(list, known) {
  const chosen = list?.split(",") ?? known;
  for (const name of chosen) if (!known.includes(name)) fail(`Unknown name "${name}".`);
  return chosen;
}

/** Repeats go where they can change the verdict: to Sago and to peers within 10% of the best on the first metric. */
function worthRepeating(id, samples, key) {
  if (!isPeer(id)) return id === "sago";
  const results = Object.fromEntries(Object.entries(samples).map(([other, list]) => [other, summarise(list, key)]));
  return results[id].status !== "wrong" && results[id].value <= 1.1 * bestPeer(results, key)?.value;
}

/** A peer that got the 20k stream wrong, or took ten times its length, would only slow a default run on the heavy cases. */
const farBehind = (id) =>
  isPeer(id) && report.samples["stream.20k"]?.[id]?.every((s) => s.capped || s.wallMs > 20_000 || s.problems?.length);

/** Measures one case, round by round, with the order of contestants rotated each round. */
async function sample(name, testCase, entrants, context, runs) {
  const samples = {};
  const [key] = Object.keys(testCase.metrics);
  for (let round = 0; round < (testCase.once ? 1 : (runs ?? DEFAULT_RUNS)); round++) {
    for (let i = 0; i < entrants.length; i++) {
      const contestant = entrants[(i + round) % entrants.length];
      if (!runs && testCase.heavy && farBehind(contestant.id)) samples[contestant.id] = [{ skipped: true }];
      const earlier = samples[contestant.id];
      if (earlier?.every((s) => s.capped || s.error || s.skipped)) continue;
      if (earlier && !runs && !worthRepeating(contestant.id, samples, key)) continue;
      const result = await testCase.measure(context, contestant);
      if (!result) continue;
      samples[contestant.id] = [...(earlier ?? []), result];
      console.error(
        `${name} ${contestant.id}: ${result.error ?? (result.capped ? "over the cap" : `${key} ${result[key].toFixed(1)}`)}`,
      );
    }
  }
  return samples;
}

const options = readOptions();
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}
const suites = choose(options.only, Object.keys(SUITES));
const cases = choose(options.cases, CASES);
const chosen = choose(options.peers, [...IDS, "none"]);
const seed = Number(options.seed ?? 1);
const runs = options.runs === undefined ? undefined : Number(options.runs);
if (!Number.isInteger(seed)) fail("--seed takes an integer.");
if (runs !== undefined && !(Number.isInteger(runs) && runs > 0)) fail("--runs takes a positive integer.");
if (options.sago && !fs.existsSync(path.join(options.sago, "sago.js"))) fail(`No sago.js in ${options.sago}.`);

const enters = ({ id, suites }, suite) => (suite === "growth" ? id === "sago" : (suites?.includes(suite) ?? true));
const contestants = [...peers, ...floors].filter(
  (c) => chosen.includes(c.id) && suites.some((suite) => enters(c, suite)),
);
if (options.sago) contestants.push(sago(path.resolve(options.sago)));
install(contestants);
for (const contestant of contestants) await build(contestant);

const browser = await launch();
const started = Date.now();
const report = {
  seed,
  environment: {
    chromium: browser.version(),
    node: process.version,
    cpu: os.cpus()[0]?.model,
    cores: os.availableParallelism(),
  },
  contestants: Object.fromEntries(
    contestants.map((c) => [c.id, Object.fromEntries(c.packages.map((name) => [name, pinned[name]]))]),
  ),
  metrics: {},
  samples: {},
};
try {
  for (const suite of suites) {
    for (const testCase of SUITES[suite].cases.filter((c) => cases.includes(c.id))) {
      const name = `${suite}.${testCase.id}`;
      const entrants = contestants.filter((c) => enters(c, suite));
      report.samples[name] = await sample(name, testCase, entrants, { browser, seed, shots: options.shots }, runs);
      Object.assign(report.metrics, Object.fromEntries(metricRows(name, testCase.metrics, report.samples[name])));
      report.seconds = Math.round((Date.now() - started) / 1000);
      if (options.json) fs.writeFileSync(options.json, `${JSON.stringify(report, null, 1)}\n`);
    }
  }
} finally {
  await browser.close();
}
console.log(table(report));
