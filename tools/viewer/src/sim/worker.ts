import "./dispose_symbol";
import { expose } from "comlink";
import { LocalEngine } from "./local_engine";

expose(new LocalEngine());
