// Package builtin embeds the files of the built-in workloads. Package workloads loads them by name.
package builtin

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml *.cl *.ll
var files embed.FS

// Files holds each built-in as NAME.yaml, the OpenCL file that it names, and NAME.ll, which spares
// a first run the need for clang.
func Files() fs.FS { return files }
