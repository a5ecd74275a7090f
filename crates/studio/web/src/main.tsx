import { createRoot } from "react-dom/client";
import "./ui/theme.css";
import { App } from "./shell/App";

const root = document.getElementById("app");
if (root) createRoot(root).render(<App />);
