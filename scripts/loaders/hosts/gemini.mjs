// Prints the skills that Gemini CLI's skill manager finds in the working directory.
import { basename, dirname } from "node:path";

const core = `${process.argv[2]}/node_modules/@google/gemini-cli-core/dist/src`;
const { SkillManager } = await import(`${core}/skills/skillManager.js`);
const { Storage } = await import(`${core}/config/storage.js`);
console.log = console.debug = () => {};

const manager = new SkillManager();
const isTrusted = true;
await manager.discoverSkills(new Storage(process.cwd()), [], isTrusted);
const skills = manager
  .getSkills()
  .filter((skill) => !skill.isBuiltin)
  .map(({ location, name, description, body }) => [
    basename(dirname(location)),
    { name, description, ...(body === "" && { has_body: false }) },
  ]);
process.stdout.write(JSON.stringify(skills));
