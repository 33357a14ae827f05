import type { Platform, PlatformOptions } from "../platform.ts";

export declare function createPlatform(options: PlatformOptions): Platform;
