// Package jsonfile reads and writes files that hold one JSON value.
package jsonfile

import (
	"encoding/json"
	"fmt"
	"io"

	"clsim/internal/atomicfile"
	"clsim/internal/textfile"
)

const maxBytes = 1 << 30

// Encode writes JSON as all clsim's files have it.
func Encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Write replaces a file, whole or not at all.
func Write(path string, value any) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Encode(w, value) })
}

// Read decodes a file.
func Read(path string, into any) error {
	text, err := textfile.Read(path, maxBytes)
	if err == nil {
		err = json.Unmarshal([]byte(text), into)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	return nil
}
