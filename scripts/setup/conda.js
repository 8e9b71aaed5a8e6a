import { runsQuietly } from "./project.js";

export const CONDA_FORGE = ["--override-channels", "--channel", "conda-forge"];

export function hasMicromamba() {
  return runsQuietly(["micromamba", "--version"]);
}

export function createCommand(prefix, specs) {
  return ["micromamba", "create", "--quiet", "--yes", "--prefix", prefix, ...CONDA_FORGE, ...specs];
}
