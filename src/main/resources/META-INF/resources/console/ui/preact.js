export * from "../../_static/htm/3.1.1/preact/standalone.module.js";
