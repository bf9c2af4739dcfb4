#include "extract/ansible/vocabulary.h"

bool fc_is_among(const char *word, const char *list)
{
    size_t length = strlen(word);

    if (length == 0 || memchr(word, ' ', length))
        return false;
    for (const char *at = strstr(list, word); at; at = strstr(at + 1, word))
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

const char *fc_without_builtin(const char *name)
{
    bool is_builtin = name[0] == 'a' && (g_str_has_prefix(name, "ansible.builtin.") ||
                                         g_str_has_prefix(name, "ansible.legacy."));
    return is_builtin ? strchr(name + strlen("ansible."), '.') + 1 : name;
}

const char *fc_short_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

bool fc_is_task_keyword(const char *key)
{
    return g_str_has_prefix(key, "with_") ||
           fc_is_among(key,
                       "name when register tags vars become notify loop args changed_when "
                       "failed_when ignore_errors delegate_to loop_control no_log until retries "
                       "delay environment run_once check_mode listen action local_action block "
                       "rescue always any_errors_fatal async poll become_user become_method "
                       "become_exe become_flags collections connection debugger delegate_facts "
                       "diff ignore_unreachable module_defaults port remote_user throttle timeout "
                       /* No longer accepted by Ansible: */
                       "always_run sudo sudo_user sudo_pass sudo_exe sudo_flags su su_user su_pass "
                       "su_exe su_flags become_pass static first_available_file only_if transport");
}

/* A play takes most of a task's keywords too, and to name one of the rest does no harm. */
bool fc_is_play_keyword(const char *key)
{
    return (fc_is_task_keyword(key) &&
            !fc_is_among(key, "block rescue always action local_action")) ||
           fc_is_among(key,
                       "hosts tasks roles pre_tasks post_tasks handlers vars_files vars_prompt "
                       "gather_facts gather_subset gather_timeout fact_path force_handlers "
                       "max_fail_percentage order serial strategy validate_argspec "
                       /* No longer accepted by Ansible: */
                       "user accelerate accelerate_ipv6 accelerate_port vault_password");
}

/* Those of ansible-core 2.18, and the ones that it has had and dropped. */
bool fc_is_core_module(const char *action)
{
    return fc_is_among(
        action,
        "add_host apt apt_key apt_repository assemble assert async_status blockinfile command copy "
        "cron deb822_repository debconf debug dnf dnf5 dpkg_selections expect fail fetch file find "
        "gather_facts get_url getent git group group_by hostname import_playbook import_role "
        "import_tasks include include_role include_tasks include_vars iptables known_hosts "
        "lineinfile meta mount_facts package package_facts pause ping pip raw reboot replace "
        "rpm_key script service service_facts set_fact set_stats setup shell slurp stat subversion "
        "systemd systemd_service sysvinit tempfile template unarchive uri user "
        "validate_argument_spec wait_for wait_for_connection yum yum_repository");
}

/* Those that Ansible 2.8 marked as deprecated, which is what ansiblemetrics counts. */
bool fc_is_deprecated_module(const char *action)
{
    return fc_is_among(
        action,
        "aos_asn_pool aos_blueprint aos_blueprint_param aos_blueprint_virtnet aos_device "
        "aos_external_router aos_ip_pool aos_logical_device aos_logical_device_map aos_login "
        "aos_rack_type aos_template bigip_asm_policy bigip_facts bigip_gtm_facts digital_ocean "
        "ec2_ami_find foreman gcdns_record gcdns_zone gce gcp_backend_service gcp_forwarding_rule "
        "gcp_healthcheck gcp_target_proxy gcp_url_map gcspanner github_hooks katello kubernetes "
        "na_cdot_aggregate na_cdot_license na_cdot_lun na_cdot_qtree na_cdot_svm na_cdot_user "
        "na_cdot_user_role na_cdot_volume nxos_ip_interface nxos_portchannel nxos_switchport oc "
        "panos_admin panos_admpwd panos_cert_gen_ssh panos_check panos_commit panos_dag "
        "panos_dag_tags panos_import panos_interface panos_lic panos_loadcfg panos_match_rule "
        "panos_mgtconfig panos_nat_policy panos_nat_rule panos_object panos_op panos_pg "
        "panos_query_rules panos_restart panos_sag panos_security_policy panos_security_rule "
        "panos_set pn_cluster pn_ospf pn_ospfarea pn_show pn_trunk pn_vlag pn_vlan pn_vrouter "
        "pn_vrouterbgp pn_vrouterif pn_vrouterlbif sf_account_manager sf_check_connections "
        "sf_snapshot_schedule_manager sf_volume_access_group_manager sf_volume_manager "
        "vsphere_guest");
}

bool fc_is_magic_variable(const char *name)
{
    return fc_is_among(
        name,
        "omit hostvars groups group_names inventory_hostname inventory_hostname_short "
        "inventory_dir inventory_file play_hosts playbook_dir role_name role_names role_path "
        "role_uuid vars ansible_check_mode ansible_collection_name ansible_config_file "
        "ansible_dependent_role_names ansible_diff_mode ansible_forks ansible_index_var "
        "ansible_inventory_sources ansible_limit ansible_loop ansible_loop_var "
        "ansible_parent_role_names ansible_parent_role_paths ansible_play_batch ansible_play_hosts "
        "ansible_play_hosts_all ansible_play_name ansible_play_role_names ansible_playbook_python "
        "ansible_role_name ansible_role_names ansible_run_tags ansible_search_path "
        "ansible_skip_tags ansible_verbosity ansible_version");
}

/* clang-format off */
const char *const fc_os_families[] = {
    "AIX", "Alpine", "Altlinux", "Archlinux", "ClearLinux", "Darwin", "Debian", "DragonFly",
    "Flatcar", "FreeBSD", "Gentoo", "HP-UX", "Mandrake", "NetBSD", "OpenBSD", "OpenWrt", "RedHat",
    "SMGL", "Slackware", "Solaris", "Suse", "Void", "Windows", NULL,
};

const char *const fc_distributions[] = {
    "AIX", "Alibaba", "AlmaLinux", "Alpine", "Altlinux", "Amazon", "Archlinux", "CentOS",
    "ClearLinux", "CloudLinux", "Coreos", "Cumulus Linux", "Debian", "Deepin", "Devuan", "DragonFly",
    "EulerOS", "EuroLinux", "Fedora", "Flatcar", "FreeBSD", "Gentoo", "HP-UX", "Kali",
    "Kylin Linux Advanced Server", "Linux Mint", "MacOSX", "Mandriva", "Manjaro", "NetBSD", "OmniOS",
    "OpenBSD", "OpenIndiana", "OpenWrt", "OracleLinux", "Parrot", "Pop!_OS", "Raspbian", "RedHat",
    "Rocky", "SLED", "SLES", "SLES_SAP", "Scientific", "Slackware", "SmartOS", "Solaris", "SuSE",
    "Ubuntu", "VMware Photon OS", "Virtuozzo", "Void", "XenServer", "openEuler", "openSUSE",
    "openSUSE Leap", "openSUSE Tumbleweed", NULL,
};
/* clang-format on */
