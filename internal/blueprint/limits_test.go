package blueprint

import (
	"strings"
	"testing"
)

func TestImportsShareTheLimitOfValues(t *testing.T) {
	_, diags := loadFiles(t, `tosca_definitions_version: cloudify_dsl_1_3
imports: [a--big.yaml, b--big.yaml, c--big.yaml, d--big.yaml]
-- big.yaml --
dsl_definitions:
  row: &row [`+strings.Repeat("1,", 1000)+`]
  table: [`+strings.Repeat("*row,", maxValues/2500)+"]\n")
	expectFindings(t, diags, "error: the blueprint with its imports and scripts goes past the limit")
}

func TestAFloodOfWarningsIsCutShortAndHidesNoError(t *testing.T) {
	writeFiles(t, strings.Repeat("a: 1\n", 30_000)+"b: !x\n")
	_, diags := ReadValues("main.yaml")
	if len(diags) > 20_000 || !diags.HasErrors() {
		t.Errorf("got %d findings, and errors among them: %t", len(diags), diags.HasErrors())
	}
}
