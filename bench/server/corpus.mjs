// Seeded pages whose words are as unevenly common as those of real text (Zipf's law).

const VOCABULARY = 40_000;
const SYLLABLES = [..."bdfgklmnprtvz"].flatMap((consonant) => [..."aiou"].map((vowel) => consonant + vowel));

/** @param {number} seed */
export function corpus(seed) {
  let state = seed * 7919 + 1;
  /** @param {number} below */
  const random = (below) => {
    state = (state * 48271) % 2147483647;
    return (state / 2147483647) * below;
  };
  /** @param {number} rank @returns {string} */
  const spell = (rank) =>
    rank ? spell(Math.floor(rank / SYLLABLES.length)) + SYLLABLES[rank % SYLLABLES.length] : "sa";
  /** @param {number} count @param {number} [commonest] how many of the most common words to draw from */
  const words = (count, commonest = VOCABULARY) =>
    Array.from({ length: count }, () => spell(Math.floor(commonest ** random(1)))).join(" ");
  const section = () => `## ${words(3)}\n\n${words(60)}.\n\n${words(60)}.\n`;
  return { random, words, page: () => `# ${words(4)}\n\n${Array.from({ length: 4 }, section).join("\n")}` };
}
