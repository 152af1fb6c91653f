// Prints the skills that `npx skills add . --list` finds. The command prints no paths, so this
// calls the function behind it.
import { registerHooks } from "node:module";
import { basename } from "node:path";

const cli = `${process.argv[2]}/node_modules/skills/dist/cli.mjs`;

// The bundle exports nothing and starts the command when it is imported.
registerHooks({
  load(url, context, next) {
    const module = next(url, context);
    if (!url.endsWith("/skills/dist/cli.mjs")) return module;
    const source = String(module.source).replace(/^main\(\).*$/m, "export { discoverSkills };");
    return { ...module, source };
  },
});
const { discoverSkills } = await import(cli);
console.log = console.warn = () => {};

const found = await discoverSkills(process.cwd());
const skills = found.map(({ path, name, description }) => [basename(path), { name, description }]);
process.stdout.write(JSON.stringify(skills));
