<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension id="application" point="org.eclipse.core.runtime.applications">
    <application><run class="org.crossdock.ui.Application"/></application>
  </extension>
  <extension id="product" point="org.eclipse.core.runtime.products">
    <product name="Crossdock" application="org.crossdock.ui.application">
      <property name="appName" value="Crossdock"/>
      <property name="aboutText" value="Crossdock&#10;&#10;Moves a live database to another one, and keeps the two in step."/>
      <property name="cssTheme" value="org.crossdock.light"/>
      <property name="preferenceCustomization" value="preferences.ini"/>
    </product>
  </extension>
  <extension point="org.eclipse.e4.ui.css.swt.theme">
    <theme id="org.crossdock.light" label="Crossdock light" basestylesheeturi="css/crossdock.css"/>
    <!-- The platform turns the native widgets dark for an id that holds this word. -->
    <theme id="org.crossdock.dark" label="Crossdock dark" basestylesheeturi="css/crossdock.css"/>
  </extension>
  <!-- Its priority is below that of every system's keyring. -->
  <extension id="masterPassword" name="Master password" point="org.eclipse.equinox.security.secureStorage">
    <provider class="org.crossdock.ui.connections.MasterPassword" priority="1"/>
  </extension>
  <extension point="org.eclipse.ui.elementFactories">
    <factory id="org.crossdock.ui.input" class="org.crossdock.ui.kit.Input$Factory"/>
  </extension>
  <extension point="org.eclipse.ui.perspectives">
    <perspective id="org.crossdock.ui.perspective" name="Migration" class="org.crossdock.ui.Perspective"/>
  </extension>
  <extension point="org.eclipse.ui.views">
    <view id="org.crossdock.ui.connections" name="Connections" class="org.crossdock.ui.browser.BrowserView" icon="icons/server.svg"/>
    <view id="org.crossdock.ui.tasks" name="Tasks" class="org.crossdock.ui.tasks.TasksView" icon="icons/task.svg"/>
    <view id="org.crossdock.ui.runs" name="Runs" class="org.crossdock.ui.runs.RunsView" icon="icons/history.svg"/>
    <view id="org.crossdock.ui.problems" name="Problems" class="org.crossdock.ui.tasks.ProblemsView" icon="icons/warning.svg"/>
    <view id="org.crossdock.ui.log" name="Log" class="org.crossdock.ui.runs.LogView" icon="icons/log.svg"/>
    <view id="org.eclipse.ui.views.ProgressView" name="Progress" class="org.eclipse.ui.ExtensionFactory:progressView" icon="icons/refresh.svg"/>
  </extension>
  <extension point="org.eclipse.ui.editors">
    <editor id="org.crossdock.ui.welcome" name="Welcome" class="org.crossdock.ui.Welcome" icon="icons/crossdock.svg"/>
    <editor id="org.crossdock.ui.table" name="Table" class="org.crossdock.ui.browser.TableEditor" icon="icons/table.svg"/>
    <editor id="org.crossdock.ui.cutover" name="Cut Over" class="org.crossdock.ui.runs.CutoverEditor" icon="icons/cutover.svg"/>
    <editor id="org.crossdock.ui.task" name="Task" class="org.crossdock.ui.tasks.TaskEditor" icon="icons/task.svg"/>
    <editor id="org.crossdock.ui.run" name="Run" class="org.crossdock.ui.runs.RunEditor" icon="icons/monitor.svg"/>
    <editor id="org.crossdock.ui.verify" name="Verify" class="org.crossdock.ui.verify.VerifyEditor" icon="icons/verify.svg"/>
  </extension>
  <!-- A command with no handler here gets one from the active view. -->
  <extension point="org.eclipse.ui.commands">
    <command id="org.crossdock.ui.newMigration" name="New Migration" defaultHandler="org.crossdock.ui.Commands$NewMigration"/>
    <command id="org.crossdock.ui.newConnection" name="New Connection" defaultHandler="org.crossdock.ui.Commands$NewConnection"/>
    <command id="org.crossdock.ui.openTask" name="Open Task" defaultHandler="org.crossdock.ui.Commands$OpenTask"/>
    <command id="org.crossdock.ui.importTask" name="Import Task" defaultHandler="org.crossdock.ui.Commands$ImportTask"/>
    <command id="org.crossdock.ui.export" name="Export for a Server" defaultHandler="org.crossdock.ui.tasks.ExportDialog$Command"/>
    <command id="org.crossdock.ui.run" name="Run or Resume" defaultHandler="org.crossdock.ui.runs.TaskCommand$Start"/>
    <command id="org.crossdock.ui.catchUp" name="Run Until Caught Up" defaultHandler="org.crossdock.ui.runs.TaskCommand$CatchUp"/>
    <command id="org.crossdock.ui.runOnCluster" name="Run on Cluster" defaultHandler="org.crossdock.ui.runs.ClusterDialog$Command"/>
    <command id="org.crossdock.ui.pause" name="Pause" defaultHandler="org.crossdock.ui.runs.TaskCommand$Pause"/>
    <command id="org.crossdock.ui.stop" name="Stop" defaultHandler="org.crossdock.ui.runs.TaskCommand$Stop"/>
    <command id="org.crossdock.ui.monitor" name="Show Monitor" defaultHandler="org.crossdock.ui.runs.TaskCommand$Monitor"/>
    <command id="org.crossdock.ui.verify" name="Verify" defaultHandler="org.crossdock.ui.verify.VerifyEditor$Command"/>
    <command id="org.crossdock.ui.report" name="Save Report" defaultHandler="org.crossdock.ui.runs.TaskCommand$Report"/>
    <command id="org.crossdock.ui.reset" name="Reset Task" defaultHandler="org.crossdock.ui.runs.TaskCommand$Reset"/>
    <command id="org.crossdock.ui.cutover" name="Cut Over" defaultHandler="org.crossdock.ui.runs.CutoverEditor$Command"/>
    <command id="org.crossdock.ui.welcome" name="Welcome" defaultHandler="org.crossdock.ui.Commands$ShowWelcome"/>
    <command id="org.crossdock.ui.switchTheme" name="Switch Theme" defaultHandler="org.crossdock.ui.Commands$SwitchTheme"/>
    <command id="org.crossdock.ui.openSelected" name="Open"/>
    <command id="org.crossdock.ui.editConnection" name="Edit Connection"/>
    <command id="org.crossdock.ui.duplicateConnection" name="Duplicate Connection"/>
  </extension>
  <extension point="org.eclipse.ui.commandImages">
    <image commandId="org.crossdock.ui.newMigration" icon="icons/new-task.svg"/>
    <image commandId="org.crossdock.ui.newConnection" icon="icons/new-connection.svg"/>
    <image commandId="org.crossdock.ui.openTask" icon="icons/open.svg"/>
    <image commandId="org.crossdock.ui.importTask" icon="icons/import.svg"/>
    <image commandId="org.crossdock.ui.export" icon="icons/export.svg"/>
    <image commandId="org.crossdock.ui.runOnCluster" icon="icons/cluster.svg"/>
    <image commandId="org.crossdock.ui.run" icon="icons/run.svg"/>
    <image commandId="org.crossdock.ui.pause" icon="icons/pause.svg"/>
    <image commandId="org.crossdock.ui.stop" icon="icons/stop.svg"/>
    <image commandId="org.crossdock.ui.monitor" icon="icons/monitor.svg"/>
    <image commandId="org.crossdock.ui.verify" icon="icons/verify.svg"/>
    <image commandId="org.crossdock.ui.welcome" icon="icons/crossdock.svg"/>
    <image commandId="org.crossdock.ui.cutover" icon="icons/cutover.svg"/>
    <image commandId="org.crossdock.ui.editConnection" icon="icons/edit.svg"/>
  </extension>
  <extension point="org.eclipse.ui.bindings">
    <scheme id="org.crossdock.ui.keys" name="Crossdock" parentId="org.eclipse.ui.defaultAcceleratorConfiguration"/>
    <key commandId="org.crossdock.ui.newMigration" sequence="M1+N" schemeId="org.crossdock.ui.keys"/>
    <key commandId="org.crossdock.ui.newConnection" sequence="M1+M2+N" schemeId="org.crossdock.ui.keys"/>
    <key commandId="org.crossdock.ui.openTask" sequence="M1+O" schemeId="org.crossdock.ui.keys"/>
    <key commandId="org.crossdock.ui.export" sequence="M1+M2+X" schemeId="org.crossdock.ui.keys"/>
    <key commandId="org.crossdock.ui.run" sequence="F9" schemeId="org.crossdock.ui.keys"/>
    <key commandId="org.crossdock.ui.pause" sequence="F8" schemeId="org.crossdock.ui.keys"/>
    <key commandId="org.crossdock.ui.stop" sequence="M2+F9" schemeId="org.crossdock.ui.keys"/>
    <key commandId="org.crossdock.ui.monitor" sequence="F7" schemeId="org.crossdock.ui.keys"/>
    <key commandId="org.crossdock.ui.editConnection" sequence="F4" schemeId="org.crossdock.ui.keys"/>
    <key commandId="org.crossdock.ui.duplicateConnection" sequence="M1+D" schemeId="org.crossdock.ui.keys"/>
    <key commandId="org.eclipse.ui.views.showView" sequence="M3+1" schemeId="org.crossdock.ui.keys">
      <parameter id="org.eclipse.ui.views.showView.viewId" value="org.crossdock.ui.connections"/>
    </key>
    <key commandId="org.eclipse.ui.views.showView" sequence="M3+2" schemeId="org.crossdock.ui.keys">
      <parameter id="org.eclipse.ui.views.showView.viewId" value="org.crossdock.ui.tasks"/>
    </key>
    <key commandId="org.eclipse.ui.views.showView" sequence="M3+3" schemeId="org.crossdock.ui.keys">
      <parameter id="org.eclipse.ui.views.showView.viewId" value="org.crossdock.ui.runs"/>
    </key>
    <key commandId="org.eclipse.ui.views.showView" sequence="M3+4" schemeId="org.crossdock.ui.keys">
      <parameter id="org.eclipse.ui.views.showView.viewId" value="org.crossdock.ui.problems"/>
    </key>
    <key commandId="org.eclipse.ui.views.showView" sequence="M3+5" schemeId="org.crossdock.ui.keys">
      <parameter id="org.eclipse.ui.views.showView.viewId" value="org.crossdock.ui.log"/>
    </key>
  </extension>
  <extension point="org.eclipse.ui.menus">
    <menuContribution locationURI="menu:org.eclipse.ui.main.menu">
      <menu id="org.crossdock.ui.menu.file" label="File" mnemonic="F">
        <command commandId="org.crossdock.ui.newMigration" label="New Migration…" mnemonic="N"/>
        <command commandId="org.crossdock.ui.newConnection" label="New Connection…" mnemonic="C"/>
        <command commandId="org.crossdock.ui.openTask" label="Open Task…" mnemonic="O"/>
        <command commandId="org.crossdock.ui.importTask" label="Import Task…" mnemonic="I"/>
        <separator name="save" visible="true"/>
        <command commandId="org.eclipse.ui.file.save" icon="icons/save.svg" label="Save" mnemonic="S"/>
        <command commandId="org.eclipse.ui.file.saveAs" label="Save As…" mnemonic="A"/>
        <command commandId="org.eclipse.ui.file.close" label="Close" mnemonic="l"/>
        <command commandId="org.eclipse.ui.file.refresh" icon="icons/refresh.svg" label="Refresh" mnemonic="R"/>
        <separator name="additions" visible="true"/>
        <command commandId="org.eclipse.ui.file.exit" label="Quit" mnemonic="Q"/>
      </menu>
      <menu id="org.crossdock.ui.menu.edit" label="Edit" mnemonic="E">
        <command commandId="org.eclipse.ui.edit.undo" label="Undo" mnemonic="U"/>
        <command commandId="org.eclipse.ui.edit.redo" label="Redo" mnemonic="R"/>
        <separator name="clipboard" visible="true"/>
        <command commandId="org.eclipse.ui.edit.cut" label="Cut" mnemonic="t"/>
        <command commandId="org.eclipse.ui.edit.copy" label="Copy" mnemonic="C"/>
        <command commandId="org.eclipse.ui.edit.paste" label="Paste" mnemonic="P"/>
        <command commandId="org.eclipse.ui.edit.selectAll" label="Select All" mnemonic="A"/>
      </menu>
      <menu id="org.crossdock.ui.menu.task" label="Task" mnemonic="T">
        <command commandId="org.crossdock.ui.run" label="Run or Resume" mnemonic="R"/>
        <command commandId="org.crossdock.ui.catchUp" label="Run Until Caught Up" mnemonic="U"/>
        <command commandId="org.crossdock.ui.runOnCluster" label="Run on Cluster…" mnemonic="l"/>
        <command commandId="org.crossdock.ui.pause" label="Pause" mnemonic="P"/>
        <command commandId="org.crossdock.ui.stop" label="Stop" mnemonic="S"/>
        <separator name="additions" visible="true"/>
        <command commandId="org.crossdock.ui.monitor" label="Show Monitor" mnemonic="M"/>
        <command commandId="org.crossdock.ui.verify" label="Verify" mnemonic="y"/>
        <command commandId="org.crossdock.ui.report" label="Save Report…" mnemonic="a"/>
        <command commandId="org.crossdock.ui.export" label="Export for a Server…" mnemonic="E"/>
        <separator name="destructive" visible="true"/>
        <command commandId="org.crossdock.ui.cutover" label="Cut Over…" mnemonic="C"/>
        <command commandId="org.crossdock.ui.reset" label="Reset…" mnemonic="t"/>
      </menu>
      <menu id="org.crossdock.ui.menu.window" label="Window" mnemonic="W">
        <command commandId="org.eclipse.ui.views.showView" label="Connections">
          <parameter name="org.eclipse.ui.views.showView.viewId" value="org.crossdock.ui.connections"/>
        </command>
        <command commandId="org.eclipse.ui.views.showView" label="Tasks">
          <parameter name="org.eclipse.ui.views.showView.viewId" value="org.crossdock.ui.tasks"/>
        </command>
        <command commandId="org.eclipse.ui.views.showView" label="Runs">
          <parameter name="org.eclipse.ui.views.showView.viewId" value="org.crossdock.ui.runs"/>
        </command>
        <command commandId="org.eclipse.ui.views.showView" label="Problems">
          <parameter name="org.eclipse.ui.views.showView.viewId" value="org.crossdock.ui.problems"/>
        </command>
        <command commandId="org.eclipse.ui.views.showView" label="Log">
          <parameter name="org.eclipse.ui.views.showView.viewId" value="org.crossdock.ui.log"/>
        </command>
        <command commandId="org.eclipse.ui.views.showView" label="Progress">
          <parameter name="org.eclipse.ui.views.showView.viewId" value="org.eclipse.ui.views.ProgressView"/>
        </command>
        <separator name="layout" visible="true"/>
        <command commandId="org.eclipse.ui.window.resetPerspective" label="Reset Layout…" mnemonic="R"/>
        <command commandId="org.crossdock.ui.switchTheme" label="Switch Theme…" mnemonic="T"/>
      </menu>
      <menu id="org.crossdock.ui.menu.help" label="Help" mnemonic="H">
        <command commandId="org.crossdock.ui.welcome" label="Welcome" mnemonic="W"/>
        <command commandId="org.eclipse.ui.window.showKeyAssist" label="Shortcuts" mnemonic="S"/>
        <command commandId="org.eclipse.ui.help.aboutAction" label="About Crossdock" mnemonic="A"/>
      </menu>
    </menuContribution>
    <menuContribution locationURI="toolbar:org.eclipse.ui.main.toolbar">
      <toolbar id="org.crossdock.ui.toolbar">
        <command commandId="org.crossdock.ui.newMigration"/>
        <command commandId="org.crossdock.ui.newConnection"/>
        <command commandId="org.crossdock.ui.openTask"/>
        <command commandId="org.eclipse.ui.file.save" icon="icons/save.svg"/>
        <separator name="task" visible="true"/>
        <command commandId="org.crossdock.ui.run"/>
        <command commandId="org.crossdock.ui.pause"/>
        <command commandId="org.crossdock.ui.stop"/>
        <separator name="additions" visible="true"/>
        <command commandId="org.crossdock.ui.monitor"/>
        <command commandId="org.crossdock.ui.verify"/>
        <command commandId="org.crossdock.ui.export"/>
      </toolbar>
    </menuContribution>
    <menuContribution locationURI="toolbar:org.crossdock.ui.connections">
      <command commandId="org.crossdock.ui.newConnection"/>
    </menuContribution>
    <menuContribution locationURI="toolbar:org.crossdock.ui.tasks">
      <command commandId="org.crossdock.ui.newMigration"/>
      <command commandId="org.crossdock.ui.openTask"/>
    </menuContribution>
    <menuContribution locationURI="popup:org.crossdock.ui.connections">
      <command commandId="org.crossdock.ui.openSelected" label="Open Table" mnemonic="O"/>
      <command commandId="org.crossdock.ui.newMigration" label="Migrate…" mnemonic="M"/>
      <command commandId="org.eclipse.ui.file.refresh" icon="icons/refresh.svg" label="Refresh" mnemonic="R"/>
      <separator name="additions" visible="true"/>
      <command commandId="org.crossdock.ui.newConnection" label="New Connection…" mnemonic="N"/>
      <command commandId="org.crossdock.ui.editConnection" label="Edit Connection…" mnemonic="E"/>
      <command commandId="org.crossdock.ui.duplicateConnection" label="Duplicate Connection…" mnemonic="u"/>
      <command commandId="org.eclipse.ui.edit.delete" icon="icons/delete.svg" label="Delete Connection…" mnemonic="D"/>
    </menuContribution>
    <menuContribution locationURI="popup:org.crossdock.ui.tasks">
      <command commandId="org.crossdock.ui.openSelected" label="Edit" mnemonic="i"/>
      <separator name="run" visible="true"/>
      <command commandId="org.crossdock.ui.run" label="Run or Resume" mnemonic="R"/>
      <command commandId="org.crossdock.ui.catchUp" label="Run Until Caught Up" mnemonic="U"/>
      <command commandId="org.crossdock.ui.runOnCluster" label="Run on Cluster…" mnemonic="l"/>
      <command commandId="org.crossdock.ui.pause" label="Pause" mnemonic="P"/>
      <command commandId="org.crossdock.ui.stop" label="Stop" mnemonic="S"/>
      <separator name="additions" visible="true"/>
      <command commandId="org.crossdock.ui.monitor" label="Show Monitor" mnemonic="M"/>
      <command commandId="org.crossdock.ui.verify" label="Verify" mnemonic="y"/>
      <command commandId="org.crossdock.ui.report" label="Save Report…" mnemonic="a"/>
      <command commandId="org.crossdock.ui.export" label="Export for a Server…" mnemonic="E"/>
      <separator name="destructive" visible="true"/>
      <command commandId="org.crossdock.ui.cutover" label="Cut Over…" mnemonic="C"/>
      <command commandId="org.crossdock.ui.reset" label="Reset…" mnemonic="t"/>
      <command commandId="org.eclipse.ui.edit.delete" icon="icons/delete.svg" label="Remove from List…" mnemonic="v"/>
    </menuContribution>
  </extension>
</plugin>
