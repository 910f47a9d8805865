"""LibreOffice as a second spreadsheet engine."""

import shutil
import subprocess

SOFFICE = shutil.which("soffice")
# Without this, LibreOffice keeps the values that a file stores.
_ALWAYS_RECALCULATE = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""


def convert(paths, folder, profile, kind="xlsx"):
    """Recalculate each file and save it into `folder`."""
    (profile / "user").mkdir(parents=True, exist_ok=True)
    (profile / "user" / "registrymodifications.xcu").write_text(_ALWAYS_RECALCULATE)
    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", kind, "--outdir", folder]
    subprocess.run([SOFFICE, *options, *paths], check=True, capture_output=True, timeout=600)
    return [folder / path.with_suffix(f".{kind}").name for path in paths]
