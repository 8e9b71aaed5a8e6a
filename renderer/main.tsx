import "./shell/theme.css";
import "./controls/controls.css";
import { createRoot } from "react-dom/client";
import { bridge } from "./bridge/bridge";
import { listenForActions } from "./shell/actions";
import { App } from "./shell/app";
import { followTheme } from "./shell/theme";
import { receiveState, useConnection } from "./state/app-store";
import { followShownSession, pullTraffic } from "./traffic/sync";

followTheme();
followShownSession();
listenForActions();
bridge.subscribe(
  (event) => {
    if (event.type === "state") receiveState(event.state);
    if (event.type === "traffic" || event.state.shown) void pullTraffic();
  },
  (lost) => useConnection.setState({ lost }),
);

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
