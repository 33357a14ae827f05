import { firstFew } from "@coppice/protocol";
import type { ListedModel } from "./list-models.ts";

const MOST_NAMED = 12;
/** Each maker's middle tier, by its name without a version. Where a server has several, the first wins. */
const MIDDLE_TIERS = [
  /(^|\/)claude-sonnet-[\d.-]+$/,
  /(^|\/)gpt-[\d.]+-(terra|mini)$/,
  /(^|\/)gemini-[\d.]+-flash$/,
  /(^|\/)deepseek-(v[\d.]+-)?flash$/,
  /^mistral-medium-latest$/,
  /^qwen[\d.]*-plus$/,
  /^grok-[\d.]+$/,
  /(^|\/)gpt-oss-120b$/,
];
const NOT_FOR_CHAT =
  /embed|rerank|moderation|guard|whisper|tts|audio|speech|transcribe|realtime|image|dall-e|sora|veo-|ocr|babbage|davinci/i;
/** In US dollars for a million tokens of output. */
const MODERATE_PRICE = { least: 0.5, most: 16 };

export function isGone({ endsOn }: ListedModel): boolean {
  return endsOn !== undefined && Date.parse(endsOn) <= Date.now();
}

function tierOf({ id }: ListedModel): number {
  const tier = MIDDLE_TIERS.findIndex((pattern) => pattern.test(id));
  return tier < 0 ? MIDDLE_TIERS.length : tier;
}

function priceRankOf({ price }: ListedModel): number {
  if (!price) return 1;
  return price.output > MODERATE_PRICE.most ? 3 : price.output < MODERATE_PRICE.least ? 2 : 0;
}

/** 5.6 for `claude-sonnet-5-6`, and 4 for `claude-sonnet-4-20250514`. */
function versionOf({ id }: ListedModel): number {
  const [, major = "0", minor = "0"] = /(\d+)(?:[.-](\d{1,2})\b)?/.exec(id) ?? [];
  return Number(`${major}.${minor}`);
}

/** The models that can run an agent, the best default first: current, moderately priced and new. */
export function rankModels(models: readonly ListedModel[]): ListedModel[] {
  return models
    .filter((model) => !isGone(model) && model.takesTools !== false && !NOT_FOR_CHAT.test(model.id))
    .sort(
      (a, b) =>
        Number(a.isDeprecated ?? false) - Number(b.isDeprecated ?? false) ||
        tierOf(a) - tierOf(b) ||
        (tierOf(a) < MIDDLE_TIERS.length ? versionOf(b) - versionOf(a) : priceRankOf(a) - priceRankOf(b)) ||
        (b.created ?? 0) - (a.created ?? 0),
    );
}

/** For a message that offers models in place of one that is gone. */
export function namesOf(models: readonly ListedModel[]): string {
  const ids = rankModels(models).map(({ id }) => id);
  return firstFew(ids, MOST_NAMED);
}
