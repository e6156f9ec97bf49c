package clang

import (
	"fmt"

	"clsim/internal/lazy"
)

// The optimiser may remove code that it can see is wrong, and then no run could find the fault. So
// clang's warnings of such code stay with the IR, as comments.
var (
	wrongCode   = lazy.Regexp(`(?m)^(?:\./)?(.+:\d+):\d+: warning: (.+) \[-W(?:array-bounds|division-by-zero)\]\r?$`)
	keptWarning = lazy.Regexp(`\n; warning: (.*\S)`)
)

func withWarnings(ir []byte, messages string) []byte {
	for _, match := range wrongCode().FindAllStringSubmatch(messages, -1) {
		ir = fmt.Appendf(ir, "; warning: %s: %s\n", match[1], match[2])
	}
	return ir
}

// Warnings are those that Compile left in the IR.
func Warnings(ir []byte) (warnings []string) {
	for _, match := range keptWarning().FindAllSubmatch(ir, -1) {
		warnings = append(warnings, string(match[1]))
	}
	return warnings
}
