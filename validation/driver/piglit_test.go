//go:build linux

package driver_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPiglitsProgramsPass(t *testing.T) {
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	piglit := filepath.Join(cache, "clsim-tools", "piglit") // scripts/test unpacks it there
	t.Setenv("LD_LIBRARY_PATH", piglit+"/lib")
	for _, name := range strings.Fields("calls-struct get-global-id global-offset image-read-2d local-memory sha256-Ch switch-case") {
		t.Run(name, func(t *testing.T) {
			out, _ := clsim(t, 0, "exec", "-c", "r7-m260", piglit+"/bin/cl-program-tester", piglit+"/tests/cl/program/execute/"+name+".cl")
			contains(t, out, `PIGLIT: {"result": "pass" }`)
		})
	}
}
