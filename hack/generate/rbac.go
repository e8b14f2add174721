package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"
)

const header = "# Written by `make generate`, from the RBAC in manifests/*/access. Change that.\n"

// grant is the rights of one ServiceAccount, by where they apply.
type grant struct {
	Cluster []rbacv1.PolicyRule `json:"cluster,omitempty"`
	Antrea  []rbacv1.PolicyRule `json:"antrea,omitempty"`
	State   []rbacv1.PolicyRule `json:"state,omitempty"`

	antreaNamespace string
}

// addRBAC derives every other grant from those of the two controllers and their repair components.
func addRBAC(generated files) error {
	grants := map[string]grant{}
	for name, dir := range map[string]string{
		"leader":        "leader",
		"member":        "member",
		"leader-repair": "leader-repair",
		"member-repair": "repair",
	} {
		written, err := readGrant("manifests/" + dir + "/access/")
		if err != nil {
			return err
		}
		grants[name] = written
	}
	for _, role := range []string{"leader", "member"} {
		grants[role+"-dry-run"] = grants[role].reading("get", "list", "watch")
		grants[role+"-audit"] = grants[role].reading("list")
		if err := addAudit(generated, role, grants[role+"-audit"]); err != nil {
			return err
		}
	}
	text, err := yaml.Marshal(grants)
	generated["charts/mcgc/files/rbac.yaml"] = append([]byte(header), text...)
	return err
}

// document is a Role or a ClusterRole, or the list that pins a Role to Antrea's namespace.
type document struct {
	rbacv1.Role `json:",inline"`
	Pinned      []rbacv1.Role `json:"pinned"`
}

func readGrant(dir string) (found grant, _ error) {
	for _, name := range []string{"rbac.yaml", "antrea-rbac.yaml"} {
		text, err := os.ReadFile(dir + name)
		if os.IsNotExist(err) && name == "rbac.yaml" { // it has rights only in Antrea's namespace
			continue
		}
		if err != nil {
			return found, err
		}
		for part := range bytes.SplitSeq(text, []byte("\n---\n")) {
			var each document
			if err := yaml.Unmarshal(part, &each); err != nil {
				return found, fmt.Errorf("%s: %w", dir+name, err)
			}
			switch each.Kind {
			case "ClusterRole":
				found.Cluster = each.Rules
			case "Role":
				found.State = each.Rules
			case "Pinned":
				found.Antrea = each.Pinned[0].Rules
				found.antreaNamespace = each.Pinned[0].Namespace
			}
		}
	}
	return found, nil
}

// reading keeps those verbs of each rule that lists. It also keeps a rule that only gets.
func (g grant) reading(verbs ...string) grant {
	narrow := func(rules []rbacv1.PolicyRule) (kept []rbacv1.PolicyRule) {
		for _, rule := range rules {
			if slices.Contains(rule.Verbs, "list") {
				isOther := func(verb string) bool { return !slices.Contains(verbs, verb) }
				rule.Verbs = slices.DeleteFunc(slices.Clone(rule.Verbs), isOther)
				kept = append(kept, rule)
			} else if slices.Equal(rule.Verbs, []string{"get"}) {
				kept = append(kept, rule)
			}
		}
		return kept
	}
	return grant{narrow(g.Cluster), narrow(g.Antrea), narrow(g.State), g.antreaNamespace}
}
