// Prints the skills that VS Code's modules find in the working directory. The editor's services
// are stand-ins, so results for symlinks depend on the file service below.
import fs from "node:fs";
import { registerHooks } from "node:module";
import { basename, dirname } from "node:path";

registerHooks({
  load: (url, context, next) =>
    url.endsWith(".css") ? { format: "module", source: "", shortCircuit: true } : next(url, context),
});
const vs = `${process.argv[2]}/node_modules/@codingame/monaco-vscode-api/vscode/src/vs`;
const prompts = `${vs}/workbench/contrib/chat/common/promptSyntax`;
const { VSBuffer } = await import(`${vs}/base/common/buffer.js`);
const { CancellationToken } = await import(`${vs}/base/common/cancellation.js`);
const { URI } = await import(`${vs}/base/common/uri.js`);
const { PromptsConfig } = await import(`${prompts}/config/config.js`);
const { PromptsService } = await import(`${prompts}/service/promptsServiceImpl.js`);
const { PromptFilesLocator } = await import(`${prompts}/utils/promptFilesLocator.js`);

function stat(resource) {
  const found = fs.statSync(resource.fsPath, { throwIfNoEntry: false });
  return { resource, isFile: !!found?.isFile(), isDirectory: !!found?.isDirectory() };
}

const fileService = {
  readFile: async (uri) => ({ value: VSBuffer.wrap(new Uint8Array(fs.readFileSync(uri.fsPath))) }),
  async resolve(uri) {
    const entry = stat(uri);
    if (!entry.isDirectory) return entry;
    return { ...entry, children: fs.readdirSync(uri.fsPath).map((name) => stat(URI.joinPath(uri, name))) };
  },
};
const configurationService = { getValue: (key) => (key === PromptsConfig.SKILLS_LOCATION_KEY ? {} : undefined) };
const logger = new Proxy({}, { get: () => () => {} });
const workspace = { getWorkspace: () => ({ folders: [{ uri: URI.file(process.cwd()) }] }) };
const paths = { userHome: async () => URI.file(process.env.HOME) };
const profiles = { currentProfile: {} };

const service = Object.assign(Object.create(PromptsService.prototype), {
  fileLocator: new PromptFilesLocator(fileService, configurationService, workspace, {}, {}, profiles, logger, paths, {}),
  fileService,
  logger,
  configurationService,
  modelService: { getModel() {} },
  _pluginPromptFilesByType: new Map(),
  getExtensionPromptFiles: async () => [],
  getBuiltinPromptFiles: async () => [],
});
const files = await service.computeSkillDiscoveryInfo(CancellationToken.None);
const skills = service.skillsFromDiscoveryInfo({ files }).map((skill) => {
  // The code that builds the model's list is not run. It skips skills on these two conditions.
  const isOffered = skill.description && !skill.disableModelInvocation;
  return [basename(dirname(skill.uri.fsPath)), { name: skill.name, description: isOffered ? skill.description : null }];
});
process.stdout.write(JSON.stringify(skills));
