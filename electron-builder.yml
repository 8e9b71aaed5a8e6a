appId: dev.retryscope.app
productName: Retryscope
artifactName: ${name}-${version}-${os}-${arch}.${ext}
directories:
  buildResources: build
  output: dist
publish: null

# The build bundles every dependency, and none is native.
files:
  - out/{main,preload,renderer}/**
  - "!**/.sources"
npmRebuild: false

# Outside the archive, where a person can read them.
extraResources:
  - { from: LICENSE, to: licenses/retryscope.txt }
  - { from: out/main/third-party-licenses.md, to: licenses/third-party-engine.md }
  - { from: out/renderer/third-party-licenses.md, to: licenses/third-party-window.md }

electronFuses:
  # The demo's clients are Node scripts that this executable runs, so it must act as Node and accept
  # NODE_OPTIONS and NODE_EXTRA_CA_CERTS. The app holds no system permission that a script could borrow.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Flipping a fuse breaks Electron's own signature, and Apple silicon runs nothing unsigned.
  resetAdHocDarwinSignature: true

linux:
  category: Development
  executableName: retryscope
  syncDesktopName: true
  target: [AppImage, tar.gz]
mac:
  category: public.app-category.developer-tools
  target: [{ target: dmg, arch: [arm64, x64] }]
win:
  target: nsis
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
