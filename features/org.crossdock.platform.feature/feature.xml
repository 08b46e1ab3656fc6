<?xml version="1.0" encoding="UTF-8"?>
<feature id="org.crossdock.platform.feature" label="Eclipse platform" version="0.1.0.qualifier">
  <plugin id="com.github.weisj.jsvg" version="0.0.0" unpack="false"/>
  <plugin id="com.ibm.icu" version="0.0.0" unpack="false"/>
  <plugin id="com.sun.jna" version="0.0.0" unpack="false"/>
  <plugin id="com.sun.jna.platform" version="0.0.0" unpack="false"/>
  <plugin id="jakarta.annotation-api" version="0.0.0" unpack="false"/>
  <plugin id="jakarta.inject.jakarta.inject-api" version="0.0.0" unpack="false"/>
  <plugin id="org.apache.felix.scr" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.core.commands" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.core.contenttype" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.core.databinding" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.core.databinding.beans" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.core.databinding.observable" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.core.databinding.property" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.core.expressions" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.core.jobs" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.core.runtime" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.core.commands" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.core.contexts" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.core.di" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.core.di.annotations" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.core.di.extensions" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.core.di.extensions.supplier" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.core.services" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.emf.xpath" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.bindings" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.css.core" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.css.swt" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.css.swt.theme" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.di" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.dialogs" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.model.workbench" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.services" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.swt.gtk" version="0.0.0" unpack="false" ws="gtk"/>
  <plugin id="org.eclipse.e4.ui.widgets" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.workbench" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.workbench.addons.swt" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.workbench.renderers.swt" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.workbench.swt" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.e4.ui.workbench3" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.emf.common" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.emf.ecore" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.emf.ecore.change" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.emf.ecore.xmi" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.equinox.app" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.equinox.common" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.equinox.event" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.equinox.launcher" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.equinox.preferences" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.equinox.registry" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.equinox.security" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.equinox.security.linux" version="0.0.0" unpack="false" os="linux"/>
  <plugin id="org.eclipse.equinox.simpleconfigurator" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.help" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.jface" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.jface.databinding" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.jface.text" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.osgi" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.swt" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.swt.cocoa.macosx.aarch64" version="0.0.0" unpack="false" os="macosx" ws="cocoa" arch="aarch64"/>
  <plugin id="org.eclipse.swt.cocoa.macosx.x86_64" version="0.0.0" unpack="false" os="macosx" ws="cocoa" arch="x86_64"/>
  <plugin id="org.eclipse.swt.gtk.linux.aarch64" version="0.0.0" unpack="false" os="linux" ws="gtk" arch="aarch64"/>
  <plugin id="org.eclipse.swt.gtk.linux.x86_64" version="0.0.0" unpack="false" os="linux" ws="gtk" arch="x86_64"/>
  <plugin id="org.eclipse.swt.svg" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.swt.win32.win32.x86_64" version="0.0.0" unpack="false" os="win32" ws="win32" arch="x86_64"/>
  <plugin id="org.eclipse.text" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.ui" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.ui.forms" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.ui.themes" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.ui.views" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.ui.workbench" version="0.0.0" unpack="false"/>
  <plugin id="org.eclipse.urischeme" version="0.0.0" unpack="false"/>
  <plugin id="org.osgi.service.component" version="0.0.0" unpack="false"/>
  <plugin id="org.osgi.service.event" version="0.0.0" unpack="false"/>
  <plugin id="org.osgi.service.prefs" version="0.0.0" unpack="false"/>
  <plugin id="org.osgi.util.function" version="0.0.0" unpack="false"/>
  <plugin id="org.osgi.util.promise" version="0.0.0" unpack="false"/>
  <plugin id="org.apache.batik.css" version="0.0.0" unpack="false"/>
</feature>
