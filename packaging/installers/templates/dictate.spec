# The tree is finished: nothing may strip or recompile it, or offer its libraries to others.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global _buildhost localhost
%global _binary_payload w@ZSTD_LEVEL@.zstdio

Name: dictate
Version: @VERSION@
Release: 1
Summary: @SUMMARY@
Vendor: @AUTHORS@
License: MIT AND LGPL-3.0-only AND LicenseRef-see-NOTICES.md
AutoReqProv: no
Requires: @REQUIRES@, ca-certificates
Recommends: @RECOMMENDS@

%description
@DESCRIPTION@

%install
cp -al "%{tree}/." "%{buildroot}"

%files
@PREFIX@
/usr/bin/dictate
/usr/share/applications/*
/usr/share/bash-completion/completions/*
/usr/share/doc/dictate
/usr/share/fish/vendor_completions.d/*
/usr/share/icons/hicolor/scalable/apps/*
/usr/share/man/man1/*
/usr/share/metainfo/*
/usr/share/zsh/site-functions/*
