package dram

import (
	"embed"
	"strings"
)

//go:embed standards/*.yaml
var standards embed.FS

// Standard is the YAML text of the named kind of DRAM: a mapping with the keys of Params.
//
// `standard` is not a key of Params. The reader of a hardware file takes it out of a memory's
// mapping and lays the other keys over this text, one by one, inside `timing` too.
func Standard(name string) ([]byte, bool) {
	text, err := standards.ReadFile("standards/" + name + ".yaml")
	return text, err == nil
}

// Standards lists the names that Standard knows, in order.
func Standards() []string {
	files, _ := standards.ReadDir("standards") // embedded, so it is there
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = strings.TrimSuffix(f.Name(), ".yaml")
	}
	return names
}
