// Go stops a stack at 512 MiB, whatever the memory limit. This lets it reach 1 GiB, the most that Go allows.
package main

import judgeRuntimeDebug "runtime/debug"

var _ = judgeRuntimeDebug.SetMaxStack(2000000000)
