package main

import (
	"bytes"
	_ "embed"
	"strings"
	"text/template"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"
)

//go:embed audit.yaml.tmpl
var auditText string

var auditTemplates = template.Must(template.New("").Funcs(template.FuncMap{"rules": wordRules}).Parse(auditText))

// addAudit writes the RBAC of one role's CronJob.
func addAudit(generated files, role string, rights grant) error {
	data := struct {
		Component, AntreaNamespace string
		Cluster, Antrea, State     []rbacv1.PolicyRule
	}{role + "-audit", rights.antreaNamespace, rights.Cluster, rights.Antrea, rights.State}

	for _, name := range []string{"rbac.yaml", "antrea-rbac.yaml"} {
		text := bytes.NewBufferString(header)
		if err := auditTemplates.ExecuteTemplate(text, name, data); err != nil {
			return err
		}
		generated["manifests/overlays/audit/"+role+"/"+name] = text.Bytes()
	}
	return nil
}

// wordRules returns the rules as YAML, each on new lines that are indented so far.
func wordRules(indent int, rules []rbacv1.PolicyRule) (string, error) {
	text, err := yaml.Marshal(rules)
	newLine := "\n" + strings.Repeat(" ", indent)
	return newLine + strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", newLine), err
}
