// The course of the experiment, on jsPsych: instructions, practice, a check of understanding, and the calls.

import calls from "./calls.js";
import { h } from "./dom.js";
import { screensIn, signed } from "./screens.js";

const ID_PARAMETERS = ["participant", "PROLIFIC_PID", "workerId", "id"];
const MOST_CHECKS = 3; // after which it goes on, and the data says that the check was failed
const SETTLE = 300; // milliseconds before a call takes an answer, so that a double tap gives only one
const SEND_EVERY = 10; // answers, to JATOS
const COLUMNS = ["participant", "trial", "answer", "rt_ms", "order", "checks", "check_passed", "language", "task"];

/** The browser may refuse to store anything. The task then still runs, but begins anew after a reload. */
function stored(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return value;
  }
}

/** A spreadsheet would run text that begins with one of these signs as a formula. */
const cell = (value) => `"${String(value).replace(/^(?=[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;

async function run(address, { jatos } = window) {
  document.body.replaceChildren(); // the note for a page whose scripts cannot load
  const jsPsych = initJsPsych();
  const { randomID, setSeed, shuffle } = jsPsych.randomization;
  const wanted = address.lang ?? calls.language ?? navigator.language.slice(0, 2);
  const language = wanted === "ru" ? "ru" : "en";
  const { t, call, instructions, questions, answers } = await screensIn(language);
  Object.assign(document, { title: t("title") }).documentElement.lang = language;

  const named = ID_PARAMETERS.map((name) => address[name]?.trim()).find(Boolean) ?? (jatos?.workerId && `worker-${jatos.workerId}`);
  const unnamed = () => (sessionStorage[calls.task] ??= `anonymous-${randomID(10)}`); // another tab is another person
  const participant = named || unnamed();
  const key = `${calls.task} ${participant}`;
  const progress = stored(key) ?? { checks: 0, passed: false, begun: false, rows: [] };
  setSeed(key); // so that a reload finds the same order, and the buttons on the same sides
  const [order, sides] = [shuffle(calls.trials), shuffle(["stop", "continue"])];

  const csv = () => [COLUMNS.join(","), ...progress.rows.map((row) => COLUMNS.map((column) => cell(row[column])).join(","))].join("\r\n") + "\r\n";
  const html = (...content) => h("div", null, content).outerHTML;
  const screen = (content, choices = [t("next")], more = {}) => ({
    type: jsPsychHtmlButtonResponse,
    stimulus: typeof content === "function" ? () => html(content()) : html(content),
    choices,
    on_load: () => scrollTo(0, 0),
    ...more,
  });
  const asking = (content, answered) =>
    screen(content, sides.map((side) => answers[side]), {
      enable_button_after: SETTLE,
      button_html: (label, at) => h("button.jspsych-btn", { "data-answer": sides[at] }, label).outerHTML,
      on_finish: ({ response, rt }) => answered(sides[response], rt),
    });

  const practice = calls.practice.flatMap((each, at) => {
    let told;
    const drawn = () => jsPsych.randomization.sampleWithReplacement(each.outcomes, 1, each.outcomes.map(([, chance]) => chance))[0][0];
    const answered = (answer) => (told = answer === "stop" ? t("stopped", { points: signed(each.stop) }) : t("drew", { points: signed(drawn()) }));
    return [asking(call(each, "practice", at + 1, calls.practice.length), answered), screen(() => h("h1", null, told))];
  });

  let wrong = 0;
  const check = questions.map(([question, right, other]) => {
    const choices = shuffle([right, other]);
    return screen([h("h1", null, t("check")), h("p", null, question)], choices, { on_finish: ({ response }) => (wrong += choices[response] !== right) });
  });
  const learning = {
    timeline: [
      { timeline: [screen(h("h1", null, t("wrong")))], conditional_function: () => progress.checks > 0 },
      ...instructions.map((page) => screen(page)),
      { timeline: practice, conditional_function: () => !progress.checks },
      ...check,
    ],
    loop_function() {
      Object.assign(progress, { checks: progress.checks + 1, passed: !wrong, begun: !wrong || progress.checks + 1 >= MOST_CHECKS });
      stored(key, progress);
      wrong = 0;
      return !progress.begun;
    },
  };

  const real = order.map((each, at) =>
    asking(() => call(each, "step", at + 1, order.length), (answer, rt) => {
      const facts = { checks: progress.checks, check_passed: progress.passed, language, task: calls.task };
      progress.rows.push({ participant, trial: each.id, answer, rt_ms: Math.round(rt), order: at + 1, ...facts });
      stored(key, progress);
      if (progress.rows.length % SEND_EVERY === 0) jatos?.submitResultData(csv());
    }),
  );

  const timeline = [...(progress.begun ? [] : [learning, screen(h("h1", null, t("begin")))]), ...real.slice(progress.rows.length)];
  if (timeline.length) await jsPsych.run(timeline);
  const file = { href: URL.createObjectURL(new Blob(["\ufeff", csv()], { type: "text/csv" })), download: `responses-${participant.replace(/[^\p{L}\p{N}_-]/gu, "_")}.csv` };
  const offer = () => document.body.firstChild.append(h("p", null, t("send")), h("a.jspsych-btn", file, t("download")));
  document.body.replaceChildren(h("div", { style: "max-width: 720px; margin: auto; padding: 10px" }, h("h1", null, t("thanks"))));
  if (jatos) Promise.resolve(jatos.submitResultData(csv())).then(() => jatos.endStudy(), offer);
  else offer();
}

if (window.jatos) jatos.onLoad(() => run(jatos.urlQueryParameters ?? {}));
else run(Object.fromEntries(new URLSearchParams(location.search)));
