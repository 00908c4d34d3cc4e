import { type ExtensionContext, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const settings = workspace.getConfiguration("pantagruel");
  const client = new LanguageClient(
    "pantagruel",
    "Pantagruel",
    {
      command: settings.get<string>("path", "pant"),
      args: ["--lsp", ...settings.get<string[]>("arguments", [])],
    },
    {
      documentSelector: [{ language: "pantagruel" }],
      initializationOptions: { checkOnSave: settings.get<boolean>("checkOnSave", true) },
    },
  );
  context.subscriptions.push(client);
  await client.start();
}
