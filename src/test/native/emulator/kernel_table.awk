# Turns each kernel's signature into an emulator::Kernel, which passes each parameter what its
# attribute asks for. Expects one parameter on each line.
/^kernel void / {
  name = $3
  sub(/\(.*/, "", name)
  arguments = parameters = ""
  sub(/^[^(]*\(/, "")
}
name != "" {
  attribute = $0
  sub(/.*\[\[/, "", attribute)
  sub(/\]\].*/, "", attribute)
  argument = "t." attribute
  if (attribute ~ /^buffer/) {
    gsub(/[^0-9]/, "", attribute)
    type = $2 == "const" ? $3 : $2
    isConstant = type ~ /&$/
    sub(/[*&]$/, "", type)
    argument = "t.buffers[" attribute "]"
    if (isConstant) argument = "constantAt<" type ">(" argument ")"
    parameters = parameters "{" (isConstant ? "true" : "false") ", sizeof(" type "), alignof(" type ")}, "
  }
  arguments = arguments (arguments == "" ? "" : ", ") argument
  if ($0 ~ /\) \{$/) {
    print "{\"" name "\", [](const Thread& t) { " name "(" arguments "); }, {" parameters "}},"
    name = ""
  }
}
