@echo off
rem Open .fabric files with this folder's Fabric Designer, for this user. /remove undoes it.
setlocal
set "classes=HKCU\Software\Classes"
if /i "%~1"=="/remove" (
    reg delete "%classes%\.fabric" /f
    reg delete "%classes%\FabricDesigner.Design" /f
    exit /b
)
set "program=%~dp0Fabric Designer.exe"
reg add "%classes%\.fabric" /ve /d FabricDesigner.Design /f
reg add "%classes%\FabricDesigner.Design" /ve /d "Fabric Designer design" /f
reg add "%classes%\FabricDesigner.Design\DefaultIcon" /ve /d "%program%,0" /f
reg add "%classes%\FabricDesigner.Design\shell\open\command" /ve /d "\"%program%\" open \"%%1\"" /f
