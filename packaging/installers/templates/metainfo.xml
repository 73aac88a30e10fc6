<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.dictate.Dictate</id>
  <name>Dictate</name>
  <summary>@SUMMARY@</summary>
  <developer_name>@AUTHORS@</developer_name>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>@DESCRIPTION@</p>
  </description>
  <launchable type="desktop-id">dictate.desktop</launchable>
  <provides>
    <binary>dictate</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
