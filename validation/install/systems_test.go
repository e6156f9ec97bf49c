//go:build linux

package install_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Checking types finds what a compiler for the system would refuse, in seconds instead of minutes.
func TestTheCommandsSourceIsValidOnOtherSystems(t *testing.T) {
	ours, err := filepath.Abs(root)
	must(t, err)
	for system, arch := range map[string]string{"windows": "amd64", "darwin": "arm64"} {
		loaded, err := packages.Load(&packages.Config{
			Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax,
			Env:  append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0"),
			ParseFile: func(files *token.FileSet, name string, text []byte) (*ast.File, error) {
				file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
				if err == nil && !strings.HasPrefix(name, ours+"/") {
					dropBodies(file)
				}
				return file, err
			},
		}, "clsim/cmd/clsim")
		must(t, err)
		if loaded[0].Types.Scope().Lookup("main") == nil {
			t.Errorf("%s: there is no main", system)
		}
		for p := range packages.Postorder(loaded) {
			for _, err := range p.Errors {
				if strings.HasPrefix(p.PkgPath, "clsim/") || err.Kind != packages.TypeError { // without bodies, imports go unused
					t.Errorf("%s-%s: %v", system, arch, err)
				}
			}
		}
	}
}

func dropBodies(file *ast.File) {
	for _, declaration := range file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok {
			f.Body = nil
		}
	}
}
