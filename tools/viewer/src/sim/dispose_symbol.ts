// Safari lacks the symbol that `using` calls. Import this before the engine, whose classes are declared with it.
(Symbol as { dispose?: symbol }).dispose ??= Symbol.for("Symbol.dispose");
