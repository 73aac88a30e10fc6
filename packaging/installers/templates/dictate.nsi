Target amd64-unicode
SetCompressor zlib
RequestExecutionLevel user
ManifestDPIAware true
Name "Dictate"
OutFile "@PACKAGE@"
BrandingText "Dictate @VERSION@"

; The folder is emptied to upgrade and to uninstall, so it is never one of the user's choosing.
; Profiles lie elsewhere, in $LOCALAPPDATA\dictate.
!define FOLDER "$LOCALAPPDATA\Programs\Dictate"
!define WINDOWS_KEY "Software\Microsoft\Windows\CurrentVersion"
!define UNINSTALL_KEY "${WINDOWS_KEY}\Uninstall\Dictate"
!define WINDOW_LINK "$SMPROGRAMS\Dictate.lnk"
!define PROMPT_LINK "$SMPROGRAMS\Dictate command prompt.lnk"

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define MUI_ICON "@TREE@/dictate.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "welcome.bmp"
!define MUI_WELCOMEPAGE_TEXT "@DESCRIPTION@$\n$\nThis installs it for you alone, and keeps any profiles that you have."
!define MUI_FINISHPAGE_RUN "${FOLDER}\pythonw.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS "-I -m dictate"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Dictate will be removed. Your profiles and models stay, in $LOCALAPPDATA\dictate."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A library that is in use cannot be opened for writing.
!macro EmptyTheFolder
    ${DoWhile} ${FileExists} "${FOLDER}\@PYTHON_DLL@"
        ClearErrors
        FileOpen $0 "${FOLDER}\@PYTHON_DLL@" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "Dictate is running. Quit it, also in the tray, and retry." /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
    SetDetailsPrint none ; Drawing thousands of names is slow.
    SetOutPath $TEMP
    RMDir /r "${FOLDER}"
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "Dictate needs Windows 10 or later." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro EmptyTheFolder
    SetOutPath "${FOLDER}"
    File /r "@TREE@/*"
    WriteUninstaller "${FOLDER}\uninstall.exe"

    SetOutPath $DOCUMENTS ; The links' working directory.
    CreateShortcut "${WINDOW_LINK}" "${FOLDER}\pythonw.exe" "-I -m dictate" "${FOLDER}\dictate.ico"
    CreateShortcut "${PROMPT_LINK}" "$SYSDIR\cmd.exe" '/k set "PATH=${FOLDER}\bin;%PATH%"'

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Dictate"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "@VERSION@"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${FOLDER}\dictate.ico"
    WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "@AUTHORS@"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"${FOLDER}\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"${FOLDER}\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize @KILOBYTES@
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro EmptyTheFolder
    Delete "${WINDOW_LINK}"
    Delete "${PROMPT_LINK}"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    DeleteRegValue HKCU "${WINDOWS_KEY}\Run" Dictate
SectionEnd
