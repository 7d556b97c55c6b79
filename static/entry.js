export { render } from "descentlab/lab.js";
