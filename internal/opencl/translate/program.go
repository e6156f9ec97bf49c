// Package translate turns LLVM modules into finished IR.
package translate

import (
	"errors"

	"clsim/internal/opencl/ir"
	"clsim/internal/opencl/llvm"
)

// Program links modules and translates their kernels.
func Program([]*llvm.Module) (*ir.Program, error) {
	return nil, errors.New("translation is not written yet")
}
