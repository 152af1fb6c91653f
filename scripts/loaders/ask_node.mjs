// Prints how Gemini CLI's loader, `yaml` and gray-matter parse each skill under ROOT/NUMBER/.
// The two libraries are called as `npx skills` and OpenCode call them.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [install, root] = process.argv.slice(2);
const require = createRequire(`${install}/`);
const [yaml, matter] = [require("yaml"), require("gray-matter")];
const { loadSkillsFromDir } = await import(
  `${install}/node_modules/@google/gemini-cli-core/dist/src/skills/skillLoader.js`
);
console.log = console.debug = () => {};

const blockOf = (text) => /^---\r?\n([^]*?)\r?\n---/.exec(text)?.[1];
const isText = (value) => typeof value === "string";

function withYaml(text) {
  const { name, description } = yaml.parse(blockOf(text.replace(/^\ufeff/, "")), { logLevel: "error" });
  return name && description && isText(name) && isText(description) ? { name, description } : null;
}

function colonsAsBlocks(text) {
  const block = blockOf(text);
  const lines = block.split(/\r?\n/).map((line) => {
    const [, key, value = ""] = /^([a-z_]\w*)\s*:\s*(.*)$/i.exec(line) ?? [];
    return value.includes(":") && !/^["']/.test(value) ? `${key}: |-\n  ${value.trim()}` : line;
  });
  return text.replace(block, () => lines.join("\n"));
}

function attempt(read) {
  try {
    return read();
  } catch {
    return null;
  }
}

function withGrayMatter(text) {
  const { name, description } = (attempt(() => matter(text, {})) ?? matter(colonsAsBlocks(text), {})).data;
  return isText(name) && (description === undefined || isText(description)) ? { name, description } : null;
}

const results = { gemini: {}, yaml: {}, "gray-matter": {} };
for (const number of readdirSync(root)) {
  for (const { name, description, body } of await loadSkillsFromDir(`${root}/${number}`)) {
    results.gemini[number] = { name, description, has_body: body !== "" };
  }
  const [folder] = readdirSync(`${root}/${number}`);
  const text = readFileSync(`${root}/${number}/${folder}/SKILL.md`, "utf8");
  results.yaml[number] = attempt(() => withYaml(text));
  results["gray-matter"][number] = attempt(() => withGrayMatter(text));
}
process.stdout.write(JSON.stringify(results));
