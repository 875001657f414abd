// The rules in force, as paragraphs. The server names the topics and gives their figures.

import { deck } from "./cards.js";
import { h } from "./dom.js";
import { t } from "./words.js";

/** The topic that explains a scoring line or a part of a stake. */
const OF_LINE = { Doubling: ["doubling"], Penalty: ["penalty"], "Continue Bonus": ["bonus"], "Koi-Koi Bonus": ["bonus", "bonus_scale"] };

const TACTICS = { seasons: { holding: {} } }; // advice on play, which the page tells beside the rules

export const allTopics = () => ({ ...deck.topics, ...TACTICS[deck.engine] });
export const inForce = (topics) => [...new Set(topics)].filter((topic) => topic in allTopics());
export const topicsOfLines = (lines) => inForce(lines.flatMap((line) => (Object.hasOwn(OF_LINE, line) ? OF_LINE[line] : [])));

/** A topic's text, or false if that rule is not in force. */
export const explain = (topic) => topic in allTopics() && t(`learn.${topic}`, allTopics()[topic]);

export const topicSection = (topic) =>
  h("section.topic", { "data-topic": topic }, h("h3", null, t(`topic.${topic}`)), h("p", null, explain(topic)));
