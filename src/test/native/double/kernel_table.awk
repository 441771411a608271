# Turns each kernel's signature into KERNEL(name, (arguments), backend::Parameter...), which a backend
# defines. Each argument is what its attribute asks for, taken from a thread `t`. Expects one
# parameter on each line.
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
    print "KERNEL(" name ", (" arguments "), " parameters ")"
    name = ""
  }
}
