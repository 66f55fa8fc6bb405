<template><i>new</i></template>
