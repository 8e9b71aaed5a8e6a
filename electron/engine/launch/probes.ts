import path from "node:path";
import { storeFile } from "./files";
import type { Variables } from "./target";

/** The exit code of a probe whose library is not installed. */
export const NOT_INSTALLED = 77;

/** One plain GET, written as a user of that client would write it. It fails unless the answer is a success. */
export interface Probe {
  name: string;
  /** The first that is on PATH is used. */
  programs: string[];
  arguments(url: string): string[];
  env?: Variables;
  /** What the client says of a successful answer that it has no use for. */
  answered?: RegExp;
  /** It runs in our own folder, where no project's build settings apply. */
  compiles?: boolean;
  /** The systems on which this client may ignore our CA bundle. */
  systemTrustOn?: NodeJS.Platform[];
}

const JAVA = `import java.net.*;
import java.net.http.*;

class Probe {
  public static void main(String[] args) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(args[0])).build();
    int status = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    if (status != 200) throw new Exception("status " + status);
  }
}
`;

const GO = `package main

import ("log"; "net/http"; "os")

func main() {
	response, err := http.Get(os.Args[1])
	if err != nil { log.Fatal(err) }
	if response.StatusCode != 200 { log.Fatal(response.Status) }
}
`;

const CSHARP = "await new System.Net.Http.HttpClient().GetStringAsync(args[0]);\n";

/** Builds with whichever SDK is installed, and downloads nothing. */
function dotnetProject(): string {
  const project = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <UseAppHost>false</UseAppHost>
    <NuGetAudit>false</NuGetAudit>
    <UseSharedCompilation>false</UseSharedCompilation>
  </PropertyGroup>
  <ItemGroup><Compile Include="../${path.basename(path.dirname(storeFile("Probe.cs", CSHARP)))}/Probe.cs" /></ItemGroup>
</Project>
`;
  return storeFile("probe.csproj", project);
}

function node(name: string, script: string): Probe {
  const check = "const check = (status) => { if (status !== 200) throw new Error('status ' + status); };";
  const source = `const url = process.argv[2];\n${check}\n${script}\n`;
  return {
    name: `Node ${name}`,
    programs: ["node"],
    arguments: (url) => [storeFile("probe.cjs", source), url],
  };
}

function python(module: string, script: string): Probe {
  const source = `import sys\nurl = sys.argv[1]\ntry: import ${module}\nexcept ImportError: sys.exit(${NOT_INSTALLED})\n${script}\n`;
  return {
    name: `Python ${module.replace(".request", "")}`,
    // On Windows, `python3` is often only a link to the Store.
    programs: process.platform === "win32" ? ["py", "python"] : ["python3", "python"],
    arguments: (url) => [storeFile("probe.py", source), url],
  };
}

const AIOHTTP = `import asyncio
async def main():
    async with aiohttp.ClientSession(raise_for_status=True) as session: await session.get(url)
asyncio.run(main())`;

export const PROBES: Probe[] = [
  node("fetch", "fetch(url).then((response) => check(response.status));"),
  node(
    "http and https",
    "require(url.split(':')[0]).get(url, (response) => check(response.resume().statusCode));",
  ),
  python("urllib.request", "urllib.request.urlopen(url)"),
  python("requests", "requests.get(url).raise_for_status()"),
  python("httpx", "httpx.get(url).raise_for_status()"),
  python("aiohttp", AIOHTTP),
  python("urllib3", "assert urllib3.PoolManager().request('GET', url).status == 200"),
  {
    name: "curl",
    programs: ["curl"],
    arguments: (url) => ["--silent", "--show-error", "--fail", url],
    systemTrustOn: ["win32"],
  },
  { name: "wget", programs: ["wget"], arguments: (url) => ["--no-verbose", "--tries=1", "-O-", url] },
  {
    name: "git",
    programs: ["git"],
    arguments: (url) => ["ls-remote", url],
    env: { LC_ALL: "C", GIT_TERMINAL_PROMPT: "0" },
    answered: /is this a git repository/,
    systemTrustOn: ["win32"],
  },
  { name: "Java", programs: ["java"], arguments: (url) => [storeFile("Probe.java", JAVA), url] },
  {
    name: "Go",
    programs: ["go"],
    arguments: (url) => ["run", storeFile("probe.go", GO), url],
    env: { GOTOOLCHAIN: "local", CGO_ENABLED: "0" },
    compiles: true,
    systemTrustOn: ["darwin", "win32"],
  },
  {
    name: ".NET",
    programs: ["dotnet"],
    arguments: (url) => ["run", "--project", dotnetProject(), "--", url],
    env: {
      DOTNET_CLI_TELEMETRY_OPTOUT: "1",
      DOTNET_NOLOGO: "1",
      DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
      DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "true",
    },
    compiles: true,
    systemTrustOn: ["darwin", "win32"],
  },
];
