import { SettingsFile } from "../shared/settings-file.ts";
import { warn } from "./command.ts";

export async function loadSettings(agentDir: string): Promise<SettingsFile> {
  const settings = new SettingsFile(agentDir);
  for (const warning of await settings.load()) warn(warning);
  return settings;
}
