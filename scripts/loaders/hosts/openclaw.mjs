// Prints the skills that OpenClaw loads from the working directory.
import { readdirSync } from "node:fs";
import { basename } from "node:path";

const dist = `${process.argv[2]}/openclaw/node_modules/openclaw/dist`;

// File names and export names change with each build, but functions keep their own names.
async function findFunction(prefix, name) {
  for (const file of readdirSync(dist).filter((file) => file.startsWith(prefix))) {
    const found = Object.values(await import(`${dist}/${file}`)).find((value) => value?.name === name);
    if (found) return found;
  }
  throw new Error(`OpenClaw has no function ${name} in ${prefix}*`);
}

const loadWorkspaceSkills = await findFunction("workspace-skill-loader-", "loadWorkspaceSkills");
const buildSkillSnapshot = await findFunction("workspace-skill-prompt-", "buildSkillSnapshot");
console.log = () => {};

// The default limits are too low for a batch.
const limits = {
  maxCandidatesPerRoot: 10_000,
  maxSkillsLoadedPerSource: 10_000,
  maxSkillsInPrompt: 10_000,
  maxSkillsPromptChars: 10_000_000,
};
const config = { skills: { limits } };
const entries = await loadWorkspaceSkills(process.cwd(), { config });
const { resolvedSkills } = await buildSkillSnapshot(process.cwd(), { config, entries });
const offered = new Set(resolvedSkills.map((skill) => skill.filePath));
const skills = entries
  .map((entry) => entry.skill)
  .filter((skill) => skill.filePath.startsWith(process.cwd()))
  .map(({ baseDir, filePath, name, description }) => [
    basename(baseDir),
    { name, description: offered.has(filePath) ? description : null },
  ]);
process.stdout.write(JSON.stringify(skills), () => process.exit());
